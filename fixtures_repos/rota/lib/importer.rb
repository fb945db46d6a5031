require "json"

class Importer
  def rows(text)
    JSON.parse(text)
  end
end

class Roster
  def self.initials(rows)
    rows.map { |row| row[:name].upcase[0] }
  end
end
