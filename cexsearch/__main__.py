import sys

from cexsearch.cli import main

sys.exit(main())
