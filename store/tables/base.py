"""What all tables share. Times are seconds since 1970 on the database's clock."""

from sqlalchemy import BigInteger, Integer, MetaData

metadata = MetaData(naming_convention={"ix": "ix_%(table_name)s_%(column_0_N_name)s", "pk": "pk_%(table_name)s"})

Serial = BigInteger().with_variant(Integer, "sqlite")
"""SQLite numbers rows by itself only for a column declared exactly INTEGER."""
