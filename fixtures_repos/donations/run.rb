%w[donor ledger import mailer].each { |name| require_relative "lib/donations/#{name}" }

donor = Donations::Donor.new("d@example.com")
donor.name = " First Donor "
ledger = Donations::Ledger.new(Donations::Import.read("amount\n500\n"))

case ARGV[0]
when "receipt" then puts Donations.receipt(donor)
when "average" then puts ledger.average(2025)
when "thank" then puts Donations::Mailer.new.thank(donor)
when "total" then puts ledger.total
end
