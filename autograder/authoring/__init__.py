"""From solutions/ to keys, student notebooks and bundles, and the proof of their tests."""
