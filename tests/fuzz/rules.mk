# Each tests/fuzz/fuzz_NAME.c is one libFuzzer program, which scripts/fuzz builds and runs.

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(CORE)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(OWN_LIBS)
