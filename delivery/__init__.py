"""Export formats and the texts of messages. Pure: nothing here reads the store or the network."""
