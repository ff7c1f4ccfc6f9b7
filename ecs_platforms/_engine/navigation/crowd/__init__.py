"""Walkers that get past each other.

Each member of the crowd holds a square of cells, whose top-left one is its *node*, and steps only to cells
that nobody else holds. Who steps where is settled by priority inheritance with backtracking and a swap step
(PIBT: Okumura, Machida, Défago and Tamura, 2022; Okumura, 2023), changed so that walkers of any speed and
size need not step in time with each other.
"""
