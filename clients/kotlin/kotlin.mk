LINTERS += lint-kotlin
GENERATORS += generate-kotlin
BEFORE_TESTS += build-kotlin
.PHONY: lint-kotlin generate-kotlin build-kotlin

ifeq ($(shell command -v mvn),)
lint-kotlin generate-kotlin build-kotlin:
	@echo "mvn is not installed, so $@ is skipped"
else
KOTLIN_DIR := clients/kotlin
KOTLIN_SOURCES := $(shell find $(KOTLIN_DIR) -name target -prune -o \( -name '*.kt' -o -name '*.java' \) -print)
KOTLIN_GENERATORS := $(KOTLIN_DIR)/target/generators/.ready
MAVEN := cd $(KOTLIN_DIR) && mvn --batch-mode --quiet
# The platform as protoc's releases name it: linux-x86_64, osx-aarch_64, ...
PROTOC_PLATFORM = $(shell uname -sm | sed -E 's/Linux /linux-/; s/Darwin /osx-/; s/(aarch|arm)64/aarch_64/')

# Maven is slow to start, so one run lints, compiles and packages. pytest runs the tests.
lint-kotlin build-kotlin: $(KOTLIN_DIR)/target/.built

$(KOTLIN_DIR)/target/.built: $(KOTLIN_SOURCES) $(KOTLIN_DIR)/pom.xml $(KOTLIN_DIR)/.editorconfig
	rm -rf $(KOTLIN_DIR)/target/classes $(KOTLIN_DIR)/target/test-classes
	$(MAVEN) -DskipTests ktlint:check package dependency:build-classpath
	touch $@

generate-kotlin: $(DEV) $(KOTLIN_GENERATORS)
	$(BIN)/buf generate proto --template $(KOTLIN_DIR)/buf.gen.yaml --output $(OUT) --clean

$(KOTLIN_GENERATORS): $(KOTLIN_DIR)/pom.xml
	$(MAVEN) -Dprotoc.platform=$(PROTOC_PLATFORM) dependency:copy@generators
	chmod +x $(@D)/*.exe
	touch $@
endif
