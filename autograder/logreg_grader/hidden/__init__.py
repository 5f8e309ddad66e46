"""The hidden Otter tests. Each repeats the demands of its public file on inputs from the seed."""
