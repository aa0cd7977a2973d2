"""A plugin for `make wine`, where there is no git: a test that fails for want of it is skipped."""

import pytest

from muster.base.git import GitError


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except GitError as error:
        if error.message != "git was not found":
            raise
        pytest.skip("needs git")
