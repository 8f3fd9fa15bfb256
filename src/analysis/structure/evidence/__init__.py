"""The evidence behind each question of layout. One file asks one question, and one function is one reason."""
