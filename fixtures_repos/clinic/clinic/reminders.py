def digits(phone):
    return phone.replace("-", "")


def send_all(patients):
    return [f"sms:{digits(patient.phone)}" for patient in patients]
