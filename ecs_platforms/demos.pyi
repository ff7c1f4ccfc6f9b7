from demos import *  # noqa: F403
