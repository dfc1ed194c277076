# make import-test checks docs/examples/python/torch_weights.py against real PyTorch and
# Stable-Baselines3. It needs pytest, and the Python of tools/reference/environment.yml.
PYTHON ?= python3

.PHONY: import-test
import-test: $(BUILD)/librung.a
	PYTHONPATH=docs/examples/python RUNG_LIBRARY=$< RUNG_COMPILE='$(CXX) $(STANDARD) $(INCLUDES)' \
	  $(PYTHON) -m pytest -q -p no:cacheprovider tests/import
