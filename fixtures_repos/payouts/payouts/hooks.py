HOOKS = {}


def on(event):
    def register(handler):
        HOOKS[event] = handler()
        return handler

    return register


def fire(event):
    callback = HOOKS[event]
    return callback()


@on("paid")
def receipt():
    return "receipt sent"
