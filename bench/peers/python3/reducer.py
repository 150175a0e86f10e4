import itertools
import operator
import sys

rows = (line.partition("\t") for line in sys.stdin)
for word, group in itertools.groupby(rows, operator.itemgetter(0)):
    sys.stdout.write(f"{word}\t{sum(int(row[2]) for row in group)}\n")
