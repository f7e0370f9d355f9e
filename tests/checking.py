from labgrader.grading.single import grader_for, read_one
from labgrader.languages.base import BuildMode


def check_one(lab, path, tasks=(), *, seed=None, mode=BuildMode.NORMAL, only=None):
    """What `labgrader check` makes of one submission."""
    return grader_for(lab, path, seed, mode).grade(read_one(lab, path, tasks), only=only)
