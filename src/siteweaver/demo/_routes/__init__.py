"""The pages behind the login, a module for each part of the site."""
