"""Where `asctwin test` starts."""

import sys

from asctwin.sweep.worker import starting

# An operator is usually tested on two chips. Their workers load while this process does.
starting.start_ahead(2)

from asctwin.sweep.command import main  # noqa: E402

sys.exit(main())
