# Builds in OUT, so that the sources stay clean. gpubench sets PCVS_CC and PCVS_CFLAGS.
OUT ?= .
PCVS_CC ?= cc

$(OUT)/roman: $(OUT)/main.o $(OUT)/roman.o
	$(PCVS_CC) $^ -o $@

$(OUT)/%.o: %.c roman.h
	$(PCVS_CC) $(PCVS_CFLAGS) -c $< -o $@
