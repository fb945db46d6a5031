module Donations
  class Donor
    attr_reader :name, :email

    def initialize(email)
      @email = email
    end

    def name=(value)
      name = value.strip
    end
  end

  def self.receipt(donor)
    "Received from #{donor.name.upcase}"
  end
end
