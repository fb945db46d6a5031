from string import Template

WELCOME = Template("Hello $name, see $link")


def context_for(user):
    values = {"name": user}
    values["url"] = "/jobs"
    return values


def welcome(user):
    return WELCOME.substitute(context_for(user))
