"""The readable text of HTML."""

import warnings

# Importing trafilatura probes for SOCKS support, for downloads that it never makes here.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")
