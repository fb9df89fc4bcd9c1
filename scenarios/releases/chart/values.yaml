# The column that the pods read, and the columns that the migration leaves in the store.
column: name
columns: name
