def pytest_configure(config):
    for marker in ("benchmark", "vcr"):
        config.addinivalue_line("markers", f"{marker}: used inside langchain-tests, on tests that are not run here")
