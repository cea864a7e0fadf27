"""The sentence extractor of Alfonseca, Guirao and Moreno-Sandoval (DUC 2004), section 2."""
