"""The processes that run submitted code: starting them, confining them, talking to them and watching them."""
