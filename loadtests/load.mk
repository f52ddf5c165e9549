.PHONY: load

# ARGS is passed to locust: make load ARGS="--users 200 --run-time 1m --multiplex"
load: $(DEV)
	$(BIN)/python -m loadtests $(ARGS)
