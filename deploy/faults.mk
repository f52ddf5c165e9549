.PHONY: faults

# The long version of the fault test. It depends on real time, so run it on an idle machine.
faults: $(DEV) $(TOOLS)
	$(BIN)/pytest --capture=no tests/faults/long_form.py $(ARGS)
