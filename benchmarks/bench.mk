.PHONY: bench

# ARGS selects rows and scales them: make bench ARGS="unary gateway --size 0.2"
bench: $(DEV) $(TOOLS)
	$(BIN)/python -m benchmarks $(ARGS)
