"""Starting the contestants, loading them, and writing down what it cost."""
