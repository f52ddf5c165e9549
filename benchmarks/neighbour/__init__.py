"""The parts of the neighbour row: ordinary players, and the abusers that they play beside."""
