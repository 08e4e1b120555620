"""The database. Each module holds the queries for one kind of thing, as functions of a transaction."""
