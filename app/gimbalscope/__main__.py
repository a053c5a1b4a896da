import sys

from gimbalscope.cli.main import main

sys.exit(main())
