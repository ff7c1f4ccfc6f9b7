"""Environments for reinforcement learning. `headless.gym` and `headless.pettingzoo` export them."""
