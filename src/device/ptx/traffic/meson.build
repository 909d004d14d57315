# Counts what each line asks of memory, as a profiler does on a card.
