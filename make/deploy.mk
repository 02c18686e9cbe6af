.PHONY: check-deploy settings-page

# The files are named check_*.py, so that `make test` needs none of these programs.
check-deploy: setup programs ## Put each deployment file through its real tool, and play through the proxy
	$(BIN)/python scripts/programs.py deploy/programs.txt
	$(BIN)/pytest -q -o 'python_files=check_*.py' -o timeout=900 tests/deploy $(ARGS)

settings-page: setup ## Write docs/settings.md from the settings' source
	$(BIN)/python scripts/settings_page.py > docs/settings.md
