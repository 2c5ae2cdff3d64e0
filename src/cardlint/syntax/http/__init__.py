""".http files, as the REST Client, JetBrains and Visual Studio tools write them."""
