require "csv"

module Donations
  module Import
    def self.gift(row)
      { cents: row["amount"], year: 2025 }
    end

    def self.read(text)
      CSV.parse(text, headers: true).map { |row| gift(row) }
    end
  end
end
