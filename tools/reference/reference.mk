# make reference rewrites tests/reference. It needs a Python with the packages of environment.yml.
PYTHON ?= python3

.PHONY: reference
reference:
	PYTHONPATH=docs/examples/python $(PYTHON) tools/reference/make_reference.py tests/reference
