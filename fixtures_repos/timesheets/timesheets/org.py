class Employee:
    def __init__(self, email, manager_id=0):
        self.email = email
        self.manager_id = manager_id

    @property
    def manager(self):
        return self.manager_id


def request_approval(employee):
    return f"asking {employee.manager.email}"
