# make install       headers, libraries and the command, under DESTDIR and PREFIX
# make dist          a tarball to vendor, in the build folder
# make package-test  builds a program outside the checkout through each way of getting rung,
#                    and the examples of the last release against this tree

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*kVersion = "\(.*\)".*/\1/p' include/rung/core/version.hpp)
TARBALL := $(BUILD)/rung-$(VERSION).tar.gz
DISTRIBUTED := Makefile include src tests tools docs README.md CHANGELOG.md CMakeLists.txt library.json package.xml zephyr

.PHONY: shared install dist package-test
shared: $(BUILD)/librung.so

$(BUILD)/librung.so: $(call objects,$(LIBRARY_SOURCES))
	$(LINK) -shared $(if $(filter Darwin,$(shell uname)),-install_name @rpath/librung.so,-Xlinker -soname=librung.so)

install: $(BUILD)/rung $(BUILD)/librung.so $(LIBRARIES)
	mkdir -p $(foreach folder,bin include lib/pkgconfig lib/cmake/rung,"$(DESTDIR)$(PREFIX)/$(folder)")
	cp -R include/rung "$(DESTDIR)$(PREFIX)/include"
	install -m 755 $(BUILD)/rung "$(DESTDIR)$(PREFIX)/bin"
	install -m 644 $(BUILD)/librung.so $(LIBRARIES) "$(DESTDIR)$(PREFIX)/lib"
	install -m 644 tools/packaging/rungConfig*.cmake "$(DESTDIR)$(PREFIX)/lib/cmake/rung"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@VERSION@|$(VERSION)|' tools/packaging/rung.pc.in \
	  >"$(DESTDIR)$(PREFIX)/lib/pkgconfig/rung.pc"

dist:
	mkdir -p $(BUILD)
	tar -czf $(TARBALL) --owner=0 --group=0 --sort=name --exclude=__pycache__ \
	  --transform 's|^|rung-$(VERSION)/|' $(DISTRIBUTED)

package-test: dist $(BUILD)/rung $(BUILD)/librung.so
	+tools/packaging/check $(abspath $(TARBALL)) $(VERSION) BUILD=$(BUILD)
	@tools/packaging/released-examples $(BUILD)
