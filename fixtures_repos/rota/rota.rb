%w[defaults shift team importer calendar].each { |name| require_relative "lib/#{name}" }

case ARGV[0]
when "notes" then Shift.new.tag("night")
when "cover" then puts Team.new(%w[a b]).on_call(3)
when "import" then p Roster.initials(Importer.new.rows('[{"name": "first"}]'))
when "label" then puts Shift.new.label
when "week" then puts Calendar.week_of("2025-03-24")
end
