"""What Hadoop Streaming runs: `python3 -I -S BUNDLE/start.py PHASE`. Any Python 3 can read it."""

import sys
from pathlib import Path

TOO_OLD, UNREPORTED = 78, 79  # exit statuses, which are all that Hadoop passes on

if __name__ == "__main__":
    if sys.hexversion < 0x030B0000:
        sys.exit(TOO_OLD)
    bundle = Path(__file__).resolve().parent
    sys.path.append(str(bundle / "code.zip"))
    from webmapreduce.engines.hadoop.node import main
    from webmapreduce.model.report import Phase

    sys.exit({"succeeded": 0, "reported": 1, "unreported": UNREPORTED}[main(bundle, Phase(sys.argv[1]))])
