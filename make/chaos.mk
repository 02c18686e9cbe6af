.PHONY: chaos

# Sizes are flags: make chaos CHAOS="--faults 20 --tournaments 50 --seed 7"
chaos: setup ## Kill, freeze and cut off real processes under play, and check for losses
	$(BIN)/python -m tests.chaos $(CHAOS)
