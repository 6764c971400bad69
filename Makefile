# Needs only Python, git, make and Pango: uv is installed into .bootstrap/ if it is missing.
UV := $(or $(shell command -v uv 2>/dev/null),$(CURDIR)/.bootstrap/bin/uv)
RUN := $(UV) run --frozen --compile-bytecode

.PHONY: report test quick lint wheel-test lowest-test pictures settings speed

report: $(UV)
	$(RUN) --no-dev irrflow run

test: $(UV)
	$(RUN) pytest -n 2

quick: $(UV)
	$(RUN) pytest -n 2 -m "not slow"

lint: $(UV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports

wheel-test: $(UV)
	UV=$(UV) bash .ci/installed

lowest-test: $(UV)
	UV=$(UV) bash .ci/lowest

pictures: $(UV)
	$(RUN) python docs/make_pictures.py

settings: $(UV)
	$(RUN) python docs/make_settings.py

# irrCAC pins a numpy too old for irrflow, but runs on the new one.
# R's peers are timed where micromamba can install them, or Rscript already has them.
speed: $(UV)
	$(UV) venv --quiet --allow-existing .bootstrap/peers
	$(UV) pip install --quiet --compile-bytecode --python .bootstrap/peers --reinstall-package irrflow . -r benchmarks/speed/peers.txt
	$(UV) pip install --quiet --python .bootstrap/peers --no-deps irrCAC
	if command -v micromamba >/dev/null && [ ! -d .bootstrap/r ]; then \
	  micromamba create --quiet --yes --prefix $(CURDIR)/.bootstrap/r --channel conda-forge r-irr r-psych r-lme4; fi
	PATH="$(CURDIR)/.bootstrap/r/bin:$$PATH" .bootstrap/peers/bin/python -m benchmarks.speed $(ROWS)

$(CURDIR)/.bootstrap/bin/uv:
	python3 -m venv .bootstrap
	.bootstrap/bin/pip install --quiet uv
