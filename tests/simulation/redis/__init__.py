"""A Redis in memory that runs the real Lua scripts. tests/store/test_contract.py holds it to
the behaviour of the real one."""
