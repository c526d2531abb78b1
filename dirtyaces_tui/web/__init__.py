"""A seat as a web page: HTML made from the same views, menus and forms as the screen."""
