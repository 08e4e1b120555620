"""Runs the migrations inside the transaction that the store has opened."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"],
    # The database may be shared with a host bot that has migrations of its own.
    version_table="nightlight_version",
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
