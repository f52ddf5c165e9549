# Use exec, so that a signal forwarded by make reaches the stack instead of a shell.
STACK = PATH="$(CURDIR)/.tools/bin:$$PATH" exec $(BIN)/python deploy/stack.py

.PHONY: stack

stack: $(DEV) $(TOOLS)
	@$(STACK) $(ARGS)
