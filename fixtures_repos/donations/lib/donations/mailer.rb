module Donations
  class Mailer
    def envelope(donor)
      { to: donor.email, subjet: "Thank you" }
    end

    def thank(donor)
      deliver(**envelope(donor))
    end

    def deliver(to:, subject:)
      "#{to}: #{subject}"
    end
  end
end
