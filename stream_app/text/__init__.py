"""Script, sentences, words and HTML: text to integer arrays and offsets."""
