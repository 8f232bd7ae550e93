"""Calling models through litellm, which is imported only when a run needs it.

A model call goes down three layers, and each calls only the one beneath:

    CachedModel   cache.py      serves the call from the store, or stores it the moment that it returns
    Client        client.py     tries it as often as the retry policy allows, and checks the budget before each request
    Endpoint      endpoint.py   sends one request, with a deadline

`ModelPool` puts them together.
"""
